from django.urls import path

from checker.reports import downloads, views

urlpatterns = [
    path("checks/<int:pk>/report/", views.report, name="report"),
    path("checks/<int:pk>/report/matches/<slug:wanted>/", views.match, name="report_match"),
    path("checks/<int:pk>/report/review/", views.review, name="report_review"),
    path("checks/<int:pk>/report/<slug:kind>.pdf", downloads.pdf, name="report_pdf"),
    path("checks/<int:pk>/report/marked.docx", downloads.word, name="report_word"),
    path("batches/<int:pk>/results.xlsx", downloads.batch_excel, name="batch_excel"),
    path("batches/<int:pk>/reports.zip", downloads.batch_pdfs, name="batch_pdfs"),
    path("reviews/pairs.jsonl", downloads.review_pairs, name="review_pairs"),
    path("verify/", views.verify, name="verify"),
    path("verify/<str:number>/", views.verify, name="verify_report"),
]
