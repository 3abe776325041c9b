// The parts of the product's driver that the players use, so that every one of them gets the same browser.
export { episodeScript } from "../../webdriver/browser/bridge.ts";
export { Worker } from "../../webdriver/browser/worker.ts";
export { Episode } from "../../webdriver/episodes/episode.ts";
export { parseRoute } from "../../webdriver/app/routes.ts";
