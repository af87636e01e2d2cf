cd "$(dirname "$0")" && minifier_fuzz check reduced.js --minifier=terser@5.51.4 '--minifier-options={"compress":{"passes":2}}' --out ..
