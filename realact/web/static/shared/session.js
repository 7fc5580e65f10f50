// Sends a page back to the sign-in form once its browser is no longer signed in.

// An open socket outlives the cookie, so the browser's other tabs have to be told.
const signOuts = new BroadcastChannel("sign-out");
signOuts.onmessage = () => location.reload();

/** Tells whether a token guards the pages, and reloads if this browser lacks it. Undefined if there is no answer. */
export async function checkSession() {
  try {
    const answer = await fetch("/session");
    if (answer.status === 401) location.reload();
    return (await answer.json()).guarded;
  } catch {
    return undefined;
  }
}

export async function signOut() {
  const answer = await fetch("/session", { method: "DELETE" });
  if (!answer.ok && answer.status !== 401) throw new Error(answer.statusText);
  signOuts.postMessage(null);
  location.reload();
}
