#!/usr/bin/env bash
# usage: copy-licence.sh FILE FOLDER
# Copies the copyright file of the Debian package that a library or a header came from, if it came from one.
set -euo pipefail
owners=$(dpkg-query -S "/${1#/}" 2>/dev/null || dpkg-query -S "*/$(basename "$1")" 2>/dev/null) || exit 0
package=${owners%%[:,]*}
if [[ -f /usr/share/doc/$package/copyright ]]; then
  install -D -m 644 "/usr/share/doc/$package/copyright" "$2/$package"
  # A copyright file only points to the text of a common licence, such as Apache's or the LGPL.
  cp -rL /usr/share/common-licenses "$2"
fi
