import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch.js';

/** A new self-signed certificate for 127.0.0.1: `tls` for a server, and the `file` for a client to trust. */
export function makeCertificate() {
  const folder = scratchFolder();
  const [key, file] = ['key.pem', 'certificate.pem'].map((name) => join(folder, name));
  const subject = ['-subj', '/CN=Patchbay tests', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const args = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '1', '-keyout', key, '-out', file];
  execFileSync('openssl', [...args, ...subject], { stdio: 'ignore' });
  return { file, tls: { key: readFileSync(key), cert: readFileSync(file) } };
}
