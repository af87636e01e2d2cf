cd "$(dirname "$0")" && minifier_fuzz check reduced.js --minifier=webpack@5.114.4 --mangle --out ..
