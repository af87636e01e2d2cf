cd "$(dirname "$0")" && minifier_fuzz check reduced.mjs --minifier=rolldown@1.6.0 --out ..
