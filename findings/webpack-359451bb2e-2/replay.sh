cd "$(dirname "$0")" && minifier_fuzz check reduced.mjs --minifier=webpack@5.114.4 --out ..
