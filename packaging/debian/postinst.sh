#!/bin/sh
# Makes the service's user, and restarts a service that is running. It never enables or starts one.
set -e
[ "$1" = configure ] || exit 0
if command -v systemd-sysusers >/dev/null; then systemd-sysusers zeroword.conf; fi
if [ -d /run/systemd/system ]; then
  systemctl --system daemon-reload >/dev/null || true
  [ -z "$2" ] || deb-systemd-invoke try-restart zeroword.service >/dev/null || true
fi
