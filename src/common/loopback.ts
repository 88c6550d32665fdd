/** The address on which our servers listen, so that no other machine can reach them. */
export const LOOPBACK = "127.0.0.1";
