# The least that renders.
image: daybit:test
secret:
  name: daybit
