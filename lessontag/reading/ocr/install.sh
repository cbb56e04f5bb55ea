#!/bin/sh
# Installs Tesseract with the four languages that Lessontag needs, or says what to install.
set -eu
has_all() {
    [ "$(tesseract --list-langs 2>/dev/null | grep -cxE 'chi_sim|chi_tra|eng|rus')" = 4 ]
}
debian="tesseract-ocr tesseract-ocr-chi-sim tesseract-ocr-chi-tra tesseract-ocr-eng tesseract-ocr-rus"

if ! has_all; then
    as_root=""
    if [ "$(id -u)" != 0 ]; then
        if [ -t 0 ]; then as_root="sudo"; else as_root="sudo -n"; fi
    fi
    # shellcheck disable=SC2086
    if command -v apt-get >/dev/null; then
        $as_root apt-get update -qq &&
            $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $debian >/dev/null || true
    elif command -v brew >/dev/null; then
        brew install tesseract tesseract-lang || true
    fi
fi
if has_all; then
    echo "OCR is installed. A running service now reads the files that were waiting for it."
    exit 0
fi
cat >&2 <<END
OCR could not be installed. It needs tesseract on the PATH, with the languages chi_sim, chi_tra, eng and rus:
  Debian, Ubuntu: sudo apt-get install $debian
  Fedora:         sudo dnf install tesseract tesseract-langpack-chi_sim tesseract-langpack-chi_tra tesseract-langpack-rus
  macOS:          brew install tesseract tesseract-lang
END
exit 1
