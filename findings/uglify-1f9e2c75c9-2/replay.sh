cd "$(dirname "$0")" && minifier_fuzz check reduced.js --minifier=uglify@3.19.3 --out ..
