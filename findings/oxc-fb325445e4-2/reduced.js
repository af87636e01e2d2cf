Number.parseInt(0, 0n);
