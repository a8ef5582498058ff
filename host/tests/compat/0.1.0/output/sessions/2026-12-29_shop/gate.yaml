format: 1
findings:
- id: F-001
  title: A line total shows $00.00 instead of $136.00
  decision: pass
  checks:
    reproducible: true
    evidence: true
    oracle: true
    confidence: true
    not_known_false_positive: true
    not_duplicate: true
- id: F-002
  title: Server error 500 on POST /api/admin/orders
  decision: pass
  checks:
    reproducible: true
    evidence: true
    oracle: true
    confidence: true
    not_known_false_positive: true
    not_duplicate: true
- id: null
  title: '"Increase quantity" does nothing (expected clicking "Increase quantity" has an effect)'
  decision: block
  checks:
    reproducible: false
    evidence: false
    oracle: false
    confidence: false
    not_known_false_positive: false
    not_duplicate: true
- id: null
  title: '"Decrease quantity" does nothing (expected clicking "Decrease quantity" has an effect)'
  decision: block
  checks:
    reproducible: false
    evidence: false
    oracle: false
    confidence: false
    not_known_false_positive: false
    not_duplicate: true
