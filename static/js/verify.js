// Compares a file's hash with the report's. Browsers offer hashing only over HTTPS or on localhost.
const sameFile = document.getElementById("same-file");
sameFile.hidden = !crypto.subtle;
sameFile.querySelector("input").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  const digest = file && new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  const same = file && Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") === sameFile.dataset.sha256;
  sameFile.querySelector(".success").hidden = !same;
  sameFile.querySelector(".error").hidden = !file || same;
});
