format: 1
issues:
  2b5b11c8f5ef2d43:
    title: A line total shows $00.00 instead of $136.00
    oracle: arithmetic
    status: fail
    first_seen: 2026-12-29_shop
    last_seen: 2026-12-29_shop
    runs: 1
  5713798377560af3:
    title: Server error 500 on POST /api/admin/orders
    oracle: http-error
    status: fail
    first_seen: 2026-12-29_shop
    last_seen: 2026-12-29_shop
    runs: 1
