// `--route`: URLs that are answered from disk.
import fs from "node:fs";
import path from "node:path";
import { lookup } from "mrmime";
import { UserError } from "../errors.ts";
import { isHidden } from "./hidden.ts";

export interface Route {
  prefix: URL;
  path: string;
  isFolder: boolean;
}

export interface Answer {
  status: number;
  type: string;
  body: Buffer;
}

const NOT_FOUND: Answer = { status: 404, type: "text/plain", body: Buffer.from("Not found") };
const EXAMPLE = "Write it as --route https://cdn.example.com/lib/=./vendor/lib, or a whole URL and a file.";

export function parseRoute(text: string): Route {
  // Both a URL and a path may hold "=", so take the split that names something on disk.
  const splits = [...text.matchAll(/=/g)].map(({ index }) => [text.slice(0, index), text.slice(index + 1)]);
  const [address, place] = splits.find(([, file]) => fs.existsSync(file)) ?? splits.at(-1) ?? [];
  if (!place || !/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new UserError(`--route ${text} is not of the form URL_PREFIX=PATH.`, EXAMPLE);
  }
  if (!fs.existsSync(place))
    throw new UserError(`--route names ${place}, which does not exist.`, "Check the path after the = sign.");
  return { prefix: new URL(address), path: path.resolve(place), isFolder: fs.statSync(place).isDirectory() };
}

/** What the most specific route answers for a URL, if any route is for it. */
export async function routedAnswer(routes: Route[], address: string): Promise<Answer | undefined> {
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  const [route] = routes
    .filter((each) => matches(each, url))
    .sort((one, other) => specificity(other) - specificity(one));
  if (!route?.isFolder) return route && answerFrom(route.path);
  const rest = decoded(url.pathname.slice(route.prefix.pathname.length)).replace(/(^|\/)$/, "/index.html");
  // Rooted before it is joined, so that an encoded ".." cannot leave the folder.
  const inside = path.posix.normalize(`/${rest.replaceAll("\\", "/")}`);
  // The folder may itself be a node_modules, and a file's name may hold what would begin a query.
  const holder = path.basename(route.path) === "node_modules" ? "node_modules" : "";
  return isHidden(holder + inside.replaceAll("?", "_")) ? NOT_FOUND : answerFrom(path.join(route.path, inside));
}

const specificity = (route: Route): number => route.prefix.href.length + (route.isFolder ? 0 : 1);

function matches({ prefix, isFolder }: Route, url: URL): boolean {
  if (url.origin !== prefix.origin) return false;
  if (!isFolder) return url.pathname === prefix.pathname && (!prefix.search || url.search === prefix.search);
  return `${url.pathname}/`.startsWith(prefix.pathname.replace(/\/?$/, "/"));
}

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

async function answerFrom(file: string): Promise<Answer> {
  try {
    return { status: 200, type: lookup(file) ?? "application/octet-stream", body: await fs.promises.readFile(file) };
  } catch {
    return NOT_FOUND;
  }
}
