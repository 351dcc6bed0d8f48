// Prints the Khronos validator's errors and warnings for each file, and fails if there are any.
const fs = require("fs");
const validator = require("gltf-validator");

const WARNING = 1;

for (const file of process.argv.slice(2)) {
    validator.validateBytes(new Uint8Array(fs.readFileSync(file))).then((report) => {
        for (const issue of report.issues.messages.filter((message) => message.severity <= WARNING)) {
            console.log(`${file}: ${issue.pointer}: ${issue.message}`);
            process.exitCode = 1;
        }
    });
}
