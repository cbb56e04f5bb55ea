#!/bin/sh
# Installs the servers, the browser, OCR and the font that the tests use, or says what to install.
set -eu
PATH="$PATH:/usr/sbin"
missing=""
sh "$(dirname "$0")/../lessontag/reading/ocr/install.sh" >/dev/null
[ -f /usr/share/fonts/truetype/wqy/wqy-microhei.ttc ] || missing=" fonts-wqy-microhei"
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || command -v initdb >/dev/null || missing="$missing postgresql"
for pair in redis-server:redis-server nginx:nginx-light chromium:chromium curl:curl git:git; do
    command -v "${pair%:*}" >/dev/null || missing="$missing ${pair#*:}"
done
command -v docker-compose >/dev/null || docker compose version >/dev/null 2>&1 || missing="$missing docker-compose"
[ -n "$missing" ] || exit 0

as_root=""
[ "$(id -u)" = 0 ] || as_root="sudo -n"
# shellcheck disable=SC2086
if command -v apt-get >/dev/null && $as_root apt-get update -qq &&
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null; then
    exit 0
fi
echo "The tests need these programs, which could not be installed:$missing" >&2
echo "On Debian: sudo apt-get install$missing" >&2
exit 1
