// Writes the licences of what the programs are built from, each text once: node licences.mjs TARGET FILE

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [target, file] = process.argv.slice(2);
const metadata = execFileSync("cargo", ["metadata", "--locked", "--format-version=1", `--filter-platform=${target}`], { maxBuffer: Infinity });
const crates = JSON.parse(metadata).packages.filter(({ source }) => source);
const svelte = join(import.meta.dirname, "../ui/node_modules/svelte/package.json");
const packages = [...crates, { ...JSON.parse(readFileSync(svelte)), manifest_path: svelte }];

const users = new Map();
for (const { name, version, license, manifest_path } of packages) {
  // The search goes into subfolders, where bundled C libraries such as SQLCipher keep theirs.
  const texts = readdirSync(dirname(manifest_path), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)(?!.*\.rs$)/i.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8").trim());
  for (const text of new Set(texts.length > 0 ? texts : [`Licensed under ${license}.`])) {
    users.set(text, [...(users.get(text) ?? []), `${name} ${version}`]);
  }
}
writeFileSync(file, [...users].map(([text, names]) => `${"=".repeat(80)}\n${names.join("\n")}\n\n${text}\n`).join("\n"));
