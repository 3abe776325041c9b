// Which of a folder's files are never given to a page.

/** Package managers and bundlers keep code in these folders of node_modules. */
const CODE_FOLDERS = /(?<=\/node_modules\/)\.(pnpm|vite|bun|deno|store|yarn)(?=\/)/g;

/** Such as `.env`, `.git` and `..`, at any depth of a URL's path. */
export function isHidden(address: string): boolean {
  const pathname = `/${address.split("?")[0]}`.replace(/%2e/gi, ".").replace(/%2f|%5c|\\/gi, "/");
  return pathname.replace(CODE_FOLDERS, "code").includes("/.");
}
