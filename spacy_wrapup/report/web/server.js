// Talking to the review's server, whose address is the page's own.

export class Refusal extends Error {
  /** @param {number} status 0 if no answer came. @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {"GET" | "PUT" | "POST"} method
 * @param {string} path
 * @param {{ [name: string]: string } | string[][]} query
 * @param {unknown} [data]
 * @returns {Promise<any>} Whatever goes wrong is a `Refusal`.
 */
export async function ask(method, path, query = {}, data = undefined) {
  const request = {
    method,
    body: JSON.stringify(data),
    headers: { "Content-Type": "application/json" },
  };
  try {
    const response = await fetch(`${path}?${new URLSearchParams(query)}`, request);
    if (!response.ok) throw new Refusal(response.status, await response.text());
    return await response.json();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(0, "The server does not answer. Run the same `wrapup review` command again");
  }
}

export const refusalOf = (/** @type {unknown} */ error) =>
  error instanceof Refusal ? error : new Refusal(0, `${error}`);

export const pause = (/** @type {number} */ seconds) =>
  new Promise((resume) => setTimeout(resume, 1000 * seconds));
