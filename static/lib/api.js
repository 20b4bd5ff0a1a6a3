// Calling the REST API, and the one shape that its refusals have.

export class Refusal extends Error {
  /** @param {{field?: string, cause: string, position?: number}} fault @param {number} [status] */
  constructor({ field = "", cause, position }, status = 422) {
    super(cause);
    this.field = field;
    this.position = position;
    this.status = status;
  }
}

/**
 * The reply's JSON, or null if it has none. Throws a Refusal.
 * @param {string} path Relative, such as "api/runs", so that it works under any prefix.
 * @param {{method?: string, body?: unknown, signal?: AbortSignal}} [options] With a body, the method is POST.
 * @returns {Promise<any>}
 */
export async function request(path, { body, method = body === undefined ? "GET" : "POST", signal } = {}) {
  const content =
    body instanceof FormData || body === undefined
      ? { body }
      : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const response = await fetch(path, { method, signal, ...content }).catch((error) => {
    throw signal?.aborted ? error : new Refusal({ cause: "The server cannot be reached. Try again in a moment." }, 0);
  });
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  throw new Refusal(reply?.cause ? reply : { cause: `The server answered with error ${response.status}.` }, response.status);
}

/** The address of one of the server's sockets. @param {string} path */
export const socketAddress = (path) => new URL(path, location.href).href.replace(/^http/, "ws");
