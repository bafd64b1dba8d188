package loss

// Ledger is [Counter].
type Ledger = Counter
