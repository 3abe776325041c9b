// Finds a browser and its WebDriver: from a setting, on PATH, or where installers put them.
import fs from "node:fs";
import path from "node:path";
import { UserError } from "../errors.ts";

export const BROWSERS = ["chrome", "firefox"] as const;
export type BrowserName = (typeof BROWSERS)[number];

interface Search {
  title: string;
  setting: string;
  /** Names on PATH, and paths, best first. */
  candidates: string[];
  remedy: string;
}

const windowsFolders = [process.env.PROGRAMFILES, process.env["PROGRAMFILES(X86)"], process.env.LOCALAPPDATA];
const onWindows = (file: string): string[] =>
  windowsFolders.flatMap((folder) => (folder ? [path.join(folder, file)] : []));
// GitHub's runners name the folders of their drivers in these variables.
const inRunner = (variable: string, name: string): string[] =>
  process.env[variable] ? [path.join(process.env[variable], name)] : [];

const SEARCHES: Record<BrowserName, { browser: Search; driver: Search }> = {
  chrome: {
    browser: {
      title: "Chrome or Chromium",
      setting: "GHOSTHAND_CHROME",
      candidates: [
        ...["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"],
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        ...onWindows("Google/Chrome/Application/chrome.exe"),
      ],
      remedy: "Install it (Debian: sudo apt-get install chromium chromium-driver)",
    },
    driver: {
      title: "chromedriver",
      setting: "GHOSTHAND_CHROMEDRIVER",
      candidates: [
        "chromedriver",
        "chromium.chromedriver",
        ...inRunner("CHROMEWEBDRIVER", "chromedriver"),
        // On Windows, all that its npm package puts on PATH is scripts.
        "node_modules/chromedriver/lib/chromedriver/chromedriver",
      ],
      remedy:
        "Install the one that matches your Chrome (Debian: sudo apt-get install chromium-driver; elsewhere: npm install --save-dev chromedriver)",
    },
  },
  firefox: {
    browser: {
      title: "Firefox",
      setting: "GHOSTHAND_FIREFOX",
      candidates: [
        // What a snap puts on PATH is a launcher, which geckodriver refuses.
        "/snap/firefox/current/usr/lib/firefox/firefox",
        "firefox",
        "firefox-esr",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        ...onWindows("Mozilla Firefox/firefox.exe"),
      ],
      remedy: "Install it (Debian: sudo apt-get install firefox-esr xvfb libgl1-mesa-dri)",
    },
    driver: {
      title: "geckodriver",
      setting: "GHOSTHAND_GECKODRIVER",
      candidates: ["/snap/bin/geckodriver", "geckodriver", ...inRunner("GECKOWEBDRIVER", "geckodriver")],
      remedy: "Install it (cargo install geckodriver, or brew install geckodriver)",
    },
  },
};

function runnable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

export function which(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  const files = /[\\/]/.test(name) ? [path.resolve(name)] : folders.map((folder) => path.join(folder, name));
  // Windows calls every file runnable, npm's shell scripts too.
  return files.map((file) => (process.platform === "win32" ? file.replace(/(\.exe)?$/i, ".exe") : file)).find(runnable);
}

function find({ title, setting, candidates, remedy }: Search): string {
  const chosen = process.env[setting];
  const found = (chosen ? [chosen] : candidates).map(which).find(Boolean);
  if (found) return found;
  if (chosen)
    throw new UserError(
      `${setting} is ${chosen}, which is not a program.`,
      `Set it to the path of ${title}, or unset it to search PATH.`,
    );
  throw new UserError(`${title} was not found.`, `${remedy}, or set ${setting} to its path.`);
}

export function locate(name: BrowserName): { browser: string; driver: string } {
  return { browser: find(SEARCHES[name].browser), driver: find(SEARCHES[name].driver) };
}
