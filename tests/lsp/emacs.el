;;; Drives Eglot through an edit, and prints what it shows.  -*- lexical-binding: t -*-

(defun say (&rest words)
  (princ (concat (string-join words " ") "\n")))

(defun await (what is-done)
  (with-timeout (300 (error "No %s" what))
    (while (not (funcall is-done))
      (accept-process-output nil 0.01))))

(defun lsp-diagnostic (found)
  (alist-get 'eglot-lsp-diag (flymake-diagnostic-data found)))

(defun codes ()
  ;; A batch run is never idle, and shows no window.
  (eglot--signal-textDocument/didChange)
  (flymake-start)
  (mapconcat (lambda (found)
               (let ((diagnostic (lsp-diagnostic found)))
                 (format "%s:%d" (plist-get diagnostic :code)
                         (1+ (plist-get (plist-get (plist-get diagnostic :range) :start) :line)))))
             (flymake-diagnostics) ","))

(find-file "a.c")
(run-hooks 'post-command-hook)
(await "finding" (lambda () (and (eglot-managed-p) (not (string-empty-p (codes))))))
(say "finding" (codes))

(search-forward "😀 */ ")
(let (text)
  (eglot-hover-eldoc-function (lambda (shown &rest _) (setq text shown)))
  (await "hover" (lambda () text))
  (dolist (line (split-string text "\n"))
    (when (string-match-p "taken in" line) (say "hover" line))))

(xref-find-definitions (xref-backend-identifier-at-point 'eglot))
(say "definition" (format "%s:%d:%d" (buffer-name) (line-number-at-pos) (1+ (current-column))))

(switch-to-buffer "a.c")
(let ((before (codes)))
  (goto-char (point-min))
  (insert "/* unsaved */\n")
  (await "moved finding" (lambda () (not (member (codes) (list "" before))))))
(say "finding" (codes))

(let ((found (car (flymake-diagnostics))))
  (eglot-code-actions (flymake-diagnostic-beg found) (flymake-diagnostic-end found) "quickfix" t))
(await "silence" (lambda () (string-empty-p (codes))))
(goto-char (point-min))
(search-forward "rdmaxref")
(say "silenced by" (string-trim (thing-at-point 'line t)))
(eglot-shutdown (eglot-current-server))
