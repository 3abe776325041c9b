// What a config file may hold. docs/config.md explains each setting.
import { z } from "zod";
import { BROWSERS } from "../browser/locate.ts";
import {
  DISTURBANCES,
  FINDING_KINDS,
  INPUTS,
  LARGEST_SEED,
  MOST_WORKERS,
  PHASES,
  SESSIONS,
  STRATEGIES,
} from "./choices.ts";

const lowered = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);
const word = <const Words extends readonly [string, ...string[]]>(words: Words) => z.preprocess(lowered, z.enum(words));
// `${NAME}` always gives text, even where a number is meant.
const number = (type: z.ZodNumber) =>
  z.preprocess(
    (value) => (typeof value === "string" && /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value),
    type,
  );
const text = z.string().trim().min(1, "must not be empty");
const texts = z.record(z.string(), z.string());
const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });

const cookieFields = {
  name: text,
  value: z.string(),
  domain: text.optional(),
  path: text.optional(),
  secure: z.boolean().optional(),
  httpOnly: z.boolean().optional(),
  sameSite: word(["strict", "lax", "none"]).optional(),
};

const ignore = z
  .strictObject({
    kind: word(FINDING_KINDS).optional(),
    object: text.optional(),
    message: text.optional(),
    disturbance: word(DISTURBANCES).optional(),
    reason: text,
  })
  .refine(
    (rule) => Object.keys(rule).length > 1,
    "would hide every finding; give a kind, object, message or disturbance",
  );

const most = number(z.number().int().min(1).max(LARGEST_SEED)).optional();
const frameBudget = z
  .strictObject({ place: text.optional(), drawCalls: most, triangles: most })
  .refine(({ drawCalls, triangles }) => drawCalls ?? triangles, "limits nothing; give drawCalls or triangles");

/** What may be set for the whole file, and again for one page. */
const pageFields = z
  .strictObject({
    url: text,
    scene: text,
    agents: text,
    seed: number(z.number().int().min(0).max(LARGEST_SEED)),
    budget: number(z.number().positive()),
    time: number(z.number().positive()),
    strategy: word(STRATEGIES),
    input: word(INPUTS),
    session: word(SESSIONS),
    only: z.array(word(PHASES)).min(1),
    enter: text,
    loadTimeout: number(z.number().positive()),
    routes: texts,
    ignore: z.array(ignore),
    frameBudgets: z.array(frameBudget),
  })
  .partial().shape;

const name = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*$/u, "names a folder, so it takes only letters, digits, dots and dashes");
const page = z.preprocess(
  (value) => (typeof value === "string" ? { url: value } : value),
  z.strictObject({ ...pageFields, url: text, name: name.optional() }),
);

const webServer = z.strictObject({
  command: text,
  url: httpUrl,
  cwd: text.optional(),
  env: texts.optional(),
  timeout: number(z.number().positive()).optional(),
  reuseExistingServer: z.boolean().optional(),
});

export const configSchema = z
  .strictObject({
    $schema: z.string(),
    ...pageFields,
    pages: z.array(page).min(1),
    out: text,
    offline: z.boolean(),
    isolate: z.boolean(),
    coverage: z.boolean(),
    browser: word(BROWSERS),
    remote: httpUrl,
    workers: number(z.number().int().min(1).max(MOST_WORKERS)),
    webServer,
    cookies: z.array(z.strictObject(cookieFields)),
    localStorage: texts,
    sessionStorage: texts,
    storageState: text,
  })
  .partial()
  .refine(({ url, pages }) => !(url && pages), { path: ["pages"], error: "cannot be given together with url" });

/** The file that Playwright's `storageState()` saves. */
export const storageStateSchema = z.object({
  cookies: z.array(z.object(cookieFields)),
  origins: z
    .array(z.object({ origin: httpUrl, localStorage: z.array(z.object({ name: z.string(), value: z.string() })) }))
    .default([]),
});

export type ConfigFile = z.infer<typeof configSchema>;
export type PageConfig = Partial<z.infer<typeof page>>;
export type WebServer = z.infer<typeof webServer>;
