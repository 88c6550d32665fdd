CREATE TABLE stock (
  part      text PRIMARY KEY,
  available integer NOT NULL CHECK (available >= 0)
);

CREATE TABLE reservations (
  id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  tenant   text NOT NULL,
  key      text NOT NULL, -- For a person, after the receipt has gone.
  part     text NOT NULL REFERENCES stock,
  quantity integer NOT NULL
);

CREATE TABLE receipts (
  tenant     text NOT NULL,
  key        text NOT NULL,
  request    jsonb NOT NULL,
  answer     jsonb, -- Null only inside the transaction that adds it.
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (tenant, key) -- Two tenants may choose the same key.
);
CREATE INDEX ON receipts (created_at);
