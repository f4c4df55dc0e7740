// Numbers, dates and names as people read them.

/** Dates are the camera's clock, which the API gives as if it were UTC. */
const dateFormat = (/** @type {Intl.DateTimeFormatOptions} */ options) => {
  const format = new Intl.DateTimeFormat(undefined, { timeZone: "UTC", ...options });
  return (/** @type {number} */ seconds) => format.format(seconds * 1000);
};

export const month = dateFormat({ year: "numeric", month: "long" });
export const day = dateFormat({ dateStyle: "medium" });
export const moment = dateFormat({ dateStyle: "medium", timeStyle: "short" });

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(count, 1)) / 3));
  const amount = (count / 1000 ** power).toLocaleString(undefined, { maximumSignificantDigits: 3 });
  return `${amount} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** @param {Size} size which a sound or a model lacks */
export function pixels(size) {
  return size.width ? `${size.width} × ${size.height}` : "";
}

/** @param {number} seconds as 0:07 or 1:02:07 */
export function clock(seconds) {
  return new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^(00:)?0/, "");
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {string} path */
export function folderName(path) {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {unknown} error */
export function complaint(error) {
  return capital(error instanceof Error ? error.message : String(error)).replace(/\.?$/, ".");
}
