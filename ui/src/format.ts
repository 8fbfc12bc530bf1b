// Numbers, dates and sizes, in the reader's locale.

/** The system's locale, unless it is one such as "C", which WebKitGTK passes on although `Intl` refuses it. */
const locale = /^[a-z]{2,3}(-|$)/.test(navigator.language) ? navigator.language : 'en';

/** Formats a Unix time. One that a sender made up may be out of range, and gives nothing. */
function dates(options: Intl.DateTimeFormatOptions): (seconds: number) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (seconds) => {
    const date = new Date(seconds * 1000);
    return Number.isNaN(date.getTime()) ? '' : (format ??= new Intl.DateTimeFormat(locale, options)).format(date);
  };
}

export const day = dates({ dateStyle: 'medium' });
export const dayOfMonth = dates({ day: 'numeric' });
export const moment = dates({ month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
export const instant = dates({ dateStyle: 'medium', timeStyle: 'medium' });

export const number = (n: number) => n.toLocaleString(locale);

/** A number with its noun. */
export const count = (n: number, one: string, many: string) => `${number(n)} ${n === 1 ? one : many}`;

const measure = (n: number, unit: string, unitDisplay: 'short' | 'long' = 'short') =>
  n.toLocaleString(locale, { style: 'unit', unit, unitDisplay, maximumFractionDigits: 1 });

/** A number of bytes, rounded. */
export function size(bytes: number): string {
  if (bytes < 1e3) return measure(bytes, 'byte', 'long');
  const [unit, scale] = bytes < 1e6 ? ['kilobyte', 1e3] : bytes < 1e9 ? ['megabyte', 1e6] : ['gigabyte', 1e9];
  return measure(bytes / scale, unit);
}

/** A length of time, rounded. */
export function span(seconds: number): string {
  const [unit, scale] = seconds < 60 ? ['second', 1] : seconds < 7200 ? ['minute', 60] : ['hour', 3600];
  return measure(Math.max(0, Math.round(seconds / scale)), unit);
}

/** Minutes and seconds, as on a timer. */
export function countdown(seconds: number): string {
  const left = Math.max(0, Math.ceil(seconds));
  return left < 7200 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, '0')}` : span(left);
}
