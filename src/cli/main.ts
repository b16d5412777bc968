#!/usr/bin/env node
void import('./program').then(({ run }) => run(process.argv));
