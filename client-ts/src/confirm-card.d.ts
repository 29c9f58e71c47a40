// The module itself is the server's static file, copied in when the package is packed.

import type { Schemas } from "./types.js";

/** `<sayso-confirm>`, which importing this module defines. It holds no credential, and sends no request. */
export class SaysoConfirm extends HTMLElement {
  pending: Schemas["Pending"][];
  /** A round's `waiting`: how many requests wait from other chats and imports. */
  waiting: number;
  /** Open Sayso's form, as the card's button does. */
  open(): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "sayso-confirm": SaysoConfirm;
  }
  interface GlobalEventHandlersEventMap {
    "sayso-decided": CustomEvent<{ items: { id: string; kind: string; status: string; corrected?: true }[] }>;
    "sayso-closed": CustomEvent;
  }
}
