// Adds a Sign out button to the page's header, if a token guards the pages.

import { html } from "./dom.js";
import { checkSession, signOut } from "./session.js";

const button = html("button", { type: "button" }, "Sign out");
button.onclick = () => signOut().catch(() => (button.textContent = "Still signed in: try again"));
if (await checkSession()) document.querySelector("header").append(button);
