cd "$(dirname "$0")" && minifier_fuzz check reduced.js --minifier=rolldown@1.6.0 --out ..
