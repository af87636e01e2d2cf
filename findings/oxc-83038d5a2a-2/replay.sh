cd "$(dirname "$0")" && minifier_fuzz check reduced.js --minifier=oxc --out ..
