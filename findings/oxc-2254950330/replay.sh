cd "$(dirname "$0")" && minifier_fuzz check reduced.js --minifier=oxc@0.157.0 --out ..
