# The benchmark points this at a demo shop of its own, and names every lens.
target: http://127.0.0.1:7200/
contract: /api/openapi.json
max_steps: 600
max_idle_steps: 600
