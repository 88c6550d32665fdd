CREATE TABLE orders (
  id    text PRIMARY KEY,
  lines jsonb NOT NULL
);

-- One row for each action. It stays as long as its order does,
-- because it is also the record of what happened.
CREATE TABLE outbox (
  key      text PRIMARY KEY,
  order_id text NOT NULL REFERENCES orders ON DELETE CASCADE,
  request  jsonb NOT NULL,
  state    text NOT NULL DEFAULT 'pending'
    CHECK (state IN ('pending', 'done', 'refused', 'unknown')),
  detail   text, -- The reservation, the reason, or the last failure.
  attempts integer NOT NULL DEFAULT 0,
  due_at   timestamptz NOT NULL DEFAULT now(),
  -- Far shorter than the 7 days for which receipts are kept.
  deadline timestamptz NOT NULL DEFAULT now() + interval '1 day'
);
CREATE INDEX ON outbox (due_at) WHERE state = 'pending';
CREATE INDEX ON outbox (order_id);
