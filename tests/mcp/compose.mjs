// Messages and the files in them, as bytes.

import { deflateSync } from "node:zlib";

const base64 = (bytes) =>
  Buffer.from(bytes)
    .toString("base64")
    .replace(/.{76}(?=.)/g, "$&\n");

/** Words outside ASCII become encoded words, as a run so that the spaces between them survive. */
const encoded = (value) =>
  value.replace(/\S*[^ -~]\S*( \S*[^ -~]\S*)*/gu, (words) => `=?UTF-8?B?${Buffer.from(words).toString("base64")}?=`);

function part({ type, name, content, cid }) {
  const place = cid ? `inline\nContent-ID: <${cid}>` : `attachment; filename*=UTF-8''${encodeURIComponent(name)}`;
  const disposition = name || cid ? `Content-Disposition: ${place}\n` : "";
  return `Content-Type: ${type}\n${disposition}Content-Transfer-Encoding: base64\n\n${base64(content)}\n`;
}

function multipart(kind, parts) {
  if (parts.length === 1) return parts[0];
  const body = parts.map((each) => `--=_${kind}\n${each}`).join("");
  return `Content-Type: multipart/${kind}; boundary="=_${kind}"\n\n${body}--=_${kind}--\n`;
}

/** A whole message. Header fields without a value are left out. */
export function eml(fields, { text, html, files = [] }) {
  const header = Object.entries({ ...fields, "MIME-Version": "1.0" }).filter(([, value]) => value);
  const bodies = Object.entries({ plain: text, html })
    .filter(([, content]) => content)
    .map(([kind, content]) => part({ type: `text/${kind}; charset=utf-8`, content }));
  const body = multipart("mixed", [multipart("alternative", bodies), ...files.map(part)]);
  return `${header.map(([name, value]) => `${name}: ${encoded(value)}\n`).join("")}${body}`.replaceAll("\n", "\r\n");
}

/** One page, with each row's cells set side by side as an invoice has them. */
export function pdf(rows) {
  const cells = rows.flatMap((row, line) =>
    [row].flat().map((cell, column) => `BT /F1 11 Tf ${60 + 340 * column} ${780 - 18 * line} Td (${cell}) Tj ET`),
  );
  const stream = deflateSync(cells.join("\n")).toString("latin1");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
    `<< /Length ${stream.length} /Filter /FlateDecode >>\nstream\n${stream}\nendstream`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
  ];
  let file = "%PDF-1.4\n";
  let table = "0000000000 65535 f \n";
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  const end = `xref\n0 ${size}\n${table}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + end, "latin1");
}

/** One grey pixel. */
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==",
  "base64",
);
