// Defines <realact-character>, which shows the character in another site's page and offers the live API.

(() => {
  const RETRY_MS = 1000;
  const SCRIPT = document.currentScript ?? document.querySelector('script[src$="/embed.js"]');
  const STYLE = `
    :host { display: inline-block; width: 18rem; aspect-ratio: 9 / 16; }
    :host([hidden]) { display: none; }
    iframe { display: block; width: 100%; height: 100%; border: 0; color-scheme: light; }`;

  /** Each trace line is an event of its type, with the line as `detail`. So are "online" and "offline". */
  class Character extends HTMLElement {
    static observedAttributes = ["src", "key", "transparent", "no-captions"];

    #frame = Object.assign(document.createElement("iframe"), { title: "RealAct", allow: "autoplay" });
    /** Resolves when the character has first been drawn. */
    ready = new Promise((resolve) => {
      addEventListener("message", ({ source }) => source === this.#frame.contentWindow && resolve());
    });
    #socket = null;
    #retry;
    #count = 0;
    /** The commands that have not ended, by id. */
    #pending = new Map();
    #unsent = [];

    constructor() {
      super();
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(STYLE);
      this.attachShadow({ mode: "open" }).append(this.#frame);
      this.shadowRoot.adoptedStyleSheets = [sheet];
    }

    connectedCallback() {
      const address = this.#address("/embed");
      for (const name of ["transparent", "no-captions"]) if (this.hasAttribute(name)) address.searchParams.set(name, "");
      if (this.#frame.src !== address.href) this.#frame.src = address;
      if (!this.#socket) this.#connect();
    }

    attributeChangedCallback() {
      if (this.isConnected) this.connectedCallback();
    }

    disconnectedCallback() {
      this.#drop();
    }

    get online() {
      return this.#socket?.readyState === WebSocket.OPEN;
    }

    /**
     * Sends a command of the API, and resolves with its `done` message. The outcome is "offline" if RealAct cannot be
     * reached, so that old commands do not pile up. It rejects if RealAct refuses the command.
     */
    send(command) {
      const id = command.id ?? `element${++this.#count}`;
      const text = JSON.stringify({ ...command, id });
      if (!this.#socket) return Promise.resolve({ type: "done", id, outcome: "offline" });
      if (this.online) this.#socket.send(text);
      else this.#unsent.push(text);
      // The pieces of a streamed line share an id, and end together.
      if (!this.#pending.has(id)) this.#pending.set(id, Promise.withResolvers());
      return this.#pending.get(id).promise;
    }

    say(text, step = {}) {
      return this.send({ ...step, do: "say", text });
    }

    step(step) {
      return this.send({ ...step, do: "step" });
    }

    ask(text, options = {}) {
      return this.send({ ...options, do: "ask", text });
    }

    cue(name) {
      return this.send({ do: "cue", name });
    }

    stop() {
      return this.send({ do: "stop" });
    }

    #address(path) {
      const address = new URL(path, this.getAttribute("src") ?? SCRIPT.src);
      if (this.hasAttribute("key")) address.searchParams.set("embed_key", this.getAttribute("key"));
      return address;
    }

    #connect() {
      clearTimeout(this.#retry);
      this.#socket = Object.assign(new WebSocket(this.#address("/api").href.replace("http", "ws")), {
        onopen: () => {
          for (const text of this.#unsent.splice(0)) this.#socket.send(text);
          this.#tell("online");
        },
        onmessage: ({ data }) => this.#receive(JSON.parse(data)),
        onclose: () => {
          this.#drop();
          this.#retry = setTimeout(() => this.#connect(), RETRY_MS);
          this.#tell("offline");
        },
      });
    }

    #drop() {
      clearTimeout(this.#retry);
      if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
      [this.#socket, this.#unsent] = [null, []];
      for (const [id, { resolve }] of this.#pending) resolve({ type: "done", id, outcome: "offline" });
      this.#pending.clear();
    }

    #receive(line) {
      if (line.type === "done") {
        const waiting = this.#pending.get(line.id);
        this.#pending.delete(line.id);
        if (line.outcome === "refused") waiting?.reject(new Error(line.reason));
        else waiting?.resolve(line);
      }
      this.#tell(line.type, line);
    }

    #tell(type, detail) {
      this.dispatchEvent(new CustomEvent(type, { detail }));
    }
  }

  if (!customElements.get("realact-character")) customElements.define("realact-character", Character);
})();
