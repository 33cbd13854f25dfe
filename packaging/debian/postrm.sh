#!/bin/sh
# Even a purge keeps /var/lib/zeroword and its owner: the catalogue may hold weeks of searching.
set -e
if [ "$1" = purge ]; then rm -f /etc/systemd/system/multi-user.target.wants/zeroword.service; fi
if [ -d /run/systemd/system ]; then systemctl --system daemon-reload >/dev/null || true; fi
