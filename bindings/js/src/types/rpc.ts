// Generated from the Rust declarations by tools/types.js. Do not edit.

/** Why a request has failed. */
export interface RpcError {
  /** One of JSON-RPC's codes, or one of the sender's own, such as an HTTP status. */
  code: number;
  /** Details, in the sender's own form. */
  data?: unknown;
  /** What went wrong. */
  message?: string;
}
