// Gives the page one date wherever it asks for one, and keeps that from the browser's own book-keeping.
import { defineGetter, wrap } from "../native.ts";

interface Instant {
  toZonedDateTimeISO(zone: unknown): Record<string, () => unknown>;
}

interface Temporal {
  Now: { timeZoneId(): string };
  Instant: { fromEpochMilliseconds(milliseconds: number): Instant };
}

export function installDates(now: () => number): void {
  const [NativeDate, realNow] = [Date, Date.now];
  NativeDate.now = now;
  window.Date = NativeDate.prototype.constructor = new Proxy(NativeDate, {
    construct: (target, parameters, newTarget) =>
      Reflect.construct(target, parameters.length > 0 ? parameters : [now()], newTarget),
    apply: () => new NativeDate(now()).toString(),
  });
  installFormats(now);
  installTemporal(now);
  shiftCookies(() => realNow() - now());
}

function installFormats(now: () => number): void {
  const { prototype } = Intl.DateTimeFormat;
  const formatOf = Object.getOwnPropertyDescriptor(prototype, "format")!.get!;
  defineGetter(prototype, "format", function () {
    return (date = now()) => formatOf.call(this)(date);
  });
  wrap(
    prototype,
    "formatToParts",
    (original) =>
      function (date = now()) {
        return original.call(this, date);
      },
  );
}

function installTemporal(now: () => number): void {
  const temporal = (window as { Temporal?: Temporal }).Temporal;
  if (!temporal) return;
  const instant = () => temporal.Instant.fromEpochMilliseconds(now());
  const zoned = (zone: unknown = temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  wrap(temporal.Now, "instant", () => instant);
  wrap(temporal.Now, "zonedDateTimeISO", () => zoned);
  for (const part of ["DateTime", "Date", "Time"]) {
    wrap(temporal.Now, `plain${part}ISO`, () => (zone) => zoned(zone)[`toPlain${part}`]());
  }
}

/** The browser goes by the real date, by which a cookie that the app gives a day to live is long dead. */
function shiftCookies(lead: () => number): void {
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie")!;
  const shifted = (_: string, key: string, date: string) => key + new Date(Date.parse(date) + lead()).toUTCString();
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(this: Document, text: unknown) {
      cookie.set!.call(this, String(text).replace(/(;\s*expires\s*=)([^;]*)/i, shifted));
    },
  });
  wrap(
    window.CookieStore?.prototype,
    "set",
    (original) =>
      function (first, ...rest) {
        return original.call(
          this,
          first?.expires ? { ...first, expires: Number(first.expires) + lead() } : first,
          ...rest,
        );
      },
  );
}
