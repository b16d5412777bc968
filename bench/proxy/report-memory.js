process.on('exit', () => console.log(`Peak: ${process.resourceUsage().maxRSS} KB`));
