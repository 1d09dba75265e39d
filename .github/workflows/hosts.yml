name: Hosts

# The hosts release every few days, and a change in one can break us while nothing changes here.
on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:
  workflow_call:
    inputs:
      versions:
        description: pinned or latest
        type: string
        required: true

permissions:
  contents: read

jobs:
  hosts:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      # Ubuntu forbids these by default. The tests would skip without one, so the second command fails the job instead.
      - name: Allow network namespaces
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          unshare -rn ip link set lo up
      - run: deno install --frozen
      - run: deno task test:hosts
        env:
          PACKR_HOST_VERSIONS: ${{ inputs.versions || 'latest' }}
