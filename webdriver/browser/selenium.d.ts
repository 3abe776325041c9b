// Selenium's published types do not know this module by the file name that an ES import needs.
declare module "selenium-webdriver/http/index.js" {
  export * from "selenium-webdriver/http";
}
