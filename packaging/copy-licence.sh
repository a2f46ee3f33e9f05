#!/usr/bin/env bash
# usage: copy-licence.sh LIBRARY FOLDER
# Copies the copyright file of the Debian package that a bundled library came from, if it came from one.
set -euo pipefail
package=$(dpkg-query -S "*/$(basename "$1")" 2>/dev/null | sed -n '1s/:.*//p') || exit 0
if [[ -f /usr/share/doc/$package/copyright ]]; then
  install -D -m 644 "/usr/share/doc/$package/copyright" "$2/$package"
fi
