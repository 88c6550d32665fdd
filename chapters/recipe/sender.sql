CREATE TABLE orders (
  id    text PRIMARY KEY,
  lines jsonb NOT NULL,
  CONSTRAINT "an order's id has 1 to 200 characters"
    CHECK (length(id) BETWEEN 1 AND 200),
  CONSTRAINT "an order has 1 to 1000 lines"
    CHECK (jsonb_array_length(lines) BETWEEN 1 AND 1000)
);

-- One row for each line. It stays as long as its order does,
-- because it is also the record of what happened.
CREATE TABLE outbox (
  key        text PRIMARY KEY,
  order_id   text NOT NULL REFERENCES orders ON DELETE CASCADE,
  request    jsonb NOT NULL,
  state      text NOT NULL DEFAULT 'pending'
    CHECK (state IN ('pending', 'done', 'refused', 'unknown')),
  detail     text, -- The reservation, the reason, or the last failure.
  attempts   integer NOT NULL DEFAULT 0,
  created_at timestamptz NOT NULL DEFAULT now(),
  due_at     timestamptz NOT NULL DEFAULT now(),
  deadline   timestamptz NOT NULL DEFAULT now() + interval '1 day',
  -- The warehouse keeps a receipt for 7 days.
  CONSTRAINT "too late to retry: check the warehouse instead"
    CHECK (deadline <= created_at + interval '6 days')
);
CREATE INDEX ON outbox (due_at) WHERE state = 'pending';
CREATE INDEX ON outbox (order_id);
