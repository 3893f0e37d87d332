// Requests to the server, of which only the newest on each channel is ever delivered.

const PAGE = crypto.randomUUID();

export async function request(job, fields, signal) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`api/${job}`, { method: "POST", headers, body: JSON.stringify(fields), signal });
    return await response.json();
  } catch {
    return { error: { cause: "The server does not answer.", hint: "Start it again with: novikoff serve" } };
  }
}

export class Channel {
  #timer;
  #current = new AbortController();

  constructor(job, deliver) {
    this.job = job;
    this.deliver = deliver;
  }

  /** Forget whatever was asked before, even if its reply is on its way. */
  cancel() {
    clearTimeout(this.#timer);
    this.#current.abort();
  }

  ask(fields, delay) {
    this.cancel();
    const { signal } = (this.#current = new AbortController());
    this.#timer = setTimeout(async () => {
      const reply = await request(this.job, { ...fields, channel: `${PAGE} ${this.job}` }, signal);
      if (!signal.aborted) this.deliver(reply, fields);
    }, delay);
  }
}
