// Filling in the wizard's pages.

import { PASSPHRASE } from "../mcp/support.mjs";

/** Types Bridge's login, and a name for the account if one is given. */
export async function typeLogin(app, { username, password }, name) {
  await app.type("Username", username);
  await app.type("Bridge password", password);
  if (name) await app.fill("Name for this account", name);
}

/** Goes from the first page to the one after the login. */
export async function signIn(app, login, name) {
  await app.click("Continue");
  await app.click("Trust This Certificate");
  await typeLogin(app, login, name);
  await app.click("Sign In");
}

export async function typePassphrase(app, first = PASSPHRASE, again = first) {
  await app.type("New passphrase", first);
  await app.type("The same again", again);
}
