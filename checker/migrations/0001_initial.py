import checker.models.fields
import checker.models.policy
import checker.models.reports
import django.db.models.deletion
import django.db.models.functions.datetime
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
        ('files', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.BigIntegerField()),
                ('mark', models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.CreateModel(
            name='Check',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('author_name', models.CharField(blank=True, help_text='Given by a reviewer, for want of an account.', max_length=200)),
                ('name', models.CharField(max_length=1000)),
                ('pasted', models.BooleanField(default=False)),
                ('file', models.CharField(blank=True, help_text="Blank where the document's own file serves.", max_length=100)),
                ('sha256', models.CharField(blank=True, max_length=64)),
                ('other_name', models.CharField(blank=True, max_length=1000)),
                ('other_file', models.CharField(blank=True, max_length=100)),
                ('libraries', models.JSONField(default=list)),
                ('sensitivity', models.CharField(choices=[('loose', 'Loose'), ('standard', 'Standard'), ('strict', 'Strict')], default='standard', max_length=10)),
                ('sections', models.JSONField()),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('received', 'Handed in'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='queued', max_length=10)),
                ('progress', models.FloatField(default=0)),
                ('error', models.JSONField(null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('finished', models.DateTimeField(null=True)),
                ('characters', models.PositiveIntegerField(null=True)),
                ('ratio', models.FloatField(null=True)),
                ('corpus_ratio', models.FloatField(null=True)),
                ('batch_ratio', models.FloatField(null=True)),
                ('flagged', models.BooleanField(default=False, help_text='The report has integrity flags.')),
                ('reviewed_ratio', models.FloatField(help_text='Null until a reviewer has decided something.', null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Library',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('description', models.TextField(blank=True)),
                ('everyone', models.BooleanField(default=True, help_text='All users may check against it, not only `groups`.')),
                ('readable', models.BooleanField(default=False, help_text='Those who may check may also browse and search.')),
                ('confidential', models.BooleanField(default=False, help_text='Members see no source text or title.')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('groups', models.ManyToManyField(blank=True, related_name='libraries', to='auth.group')),
                ('owner', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='libraries', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['name', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Policy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sections', models.JSONField(default=checker.models.policy.default_sections)),
                ('pass_mark', models.PositiveSmallIntegerField(default=15, help_text='Percent; a ratio up to this passes.')),
                ('high_mark', models.PositiveSmallIntegerField(default=30, help_text='Percent; a ratio above this is high.')),
                ('registration_open', models.BooleanField(default=False)),
                ('retention_days', models.PositiveIntegerField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=1000)),
                ('title', models.CharField(max_length=300)),
                ('author', models.CharField(blank=True, max_length=200)),
                ('year', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('digest', models.CharField(max_length=64)),
                ('file', models.CharField(blank=True, max_length=100)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('ready', 'Searchable'), ('failed', 'Failed')], default='waiting', max_length=10)),
                ('error', models.JSONField(blank=True, null=True)),
                ('characters', models.PositiveIntegerField(default=0)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('account', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('library', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='checker.library')),
            ],
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('count', models.IntegerField()),
                ('until', models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='TrainedModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=500)),
                ('kind', models.CharField(choices=[('bert', 'BERT encoder'), ('bilstm', 'Siamese BiLSTM'), ('cross-encoder', 'Cross-encoder'), ('fusion', 'Fusion')], default='bert', max_length=20)),
                ('file', models.CharField(blank=True, help_text="A zip of the model's folder.", max_length=100)),
                ('fingerprint', models.CharField(blank=True, max_length=20, unique=True)),
                ('network', models.JSONField(default=dict, help_text="From its card: a fusion's coefficients and models.")),
                ('scores', models.JSONField(default=dict, help_text='From its card: measured on its own validation data.')),
                ('measured', models.JSONField(default=dict, help_text='Measured by a worker, on the same pairs for every model.')),
                ('state', models.CharField(choices=[('preparing', 'Preparing'), ('ready', 'Ready'), ('failed', 'Failed')], default='preparing', max_length=10)),
                ('error', models.JSONField(null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('name', models.CharField(max_length=200, primary_key=True, serialize=False)),
                ('queues', models.JSONField()),
                ('device', models.CharField(blank=True, max_length=100)),
                ('doing', models.CharField(blank=True, max_length=50)),
                ('revision', models.BigIntegerField(help_text='The last change that its index holds.', null=True)),
                ('problem', models.JSONField(null=True)),
                ('seen', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=200)),
                ('instructions', models.TextField(blank=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('everyone', models.BooleanField(default=False, help_text='All users may hand in, not only `groups` and `members`.')),
                ('due', models.DateTimeField(blank=True, null=True)),
                ('closed', models.BooleanField(default=False)),
                ('libraries', models.JSONField(default=list)),
                ('sensitivity', models.CharField(default='standard', max_length=10)),
                ('sections', models.JSONField(default=checker.models.policy.default_sections)),
                ('template', checker.models.fields.PackedField(null=True)),
                ('template_name', models.CharField(blank=True, max_length=255)),
                ('groups', models.ManyToManyField(blank=True, related_name='assignments', to='auth.group')),
                ('members', models.ManyToManyField(blank=True, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('reviewer', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='assignments', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('cross', models.BooleanField(default=False)),
                ('template', checker.models.fields.PackedField(null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('assignment', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='batches', to='checker.assignment')),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='CheckText',
            fields=[
                ('subject', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='read', serialize=False, to='checker.check')),
                ('reading', checker.models.fields.PackedField()),
            ],
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('subject', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='report', serialize=False, to='checker.check')),
                ('number', models.CharField(default=checker.models.reports.new_number, max_length=23, unique=True)),
                ('data', checker.models.fields.PackedField()),
            ],
        ),
        migrations.AddField(
            model_name='check',
            name='assignment',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='checks', to='checker.assignment'),
        ),
        migrations.AddField(
            model_name='check',
            name='author',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='check',
            name='batch',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='checks', to='checker.batch'),
        ),
        migrations.AddField(
            model_name='check',
            name='document',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='checks', to='files.document'),
        ),
        migrations.AddField(
            model_name='check',
            name='owner',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='checks', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='check',
            name='previous',
            field=models.ForeignKey(help_text='The earlier draft.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='checker.check'),
        ),
        migrations.CreateModel(
            name='DuplicateScan',
            fields=[
                ('library', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='duplicate_scan', serialize=False, to='checker.library')),
                ('paired', models.BooleanField(default=False)),
                ('finished', models.DateTimeField(null=True)),
                ('error', models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=20)),
                ('subject', models.BigIntegerField()),
                ('queue', models.CharField(max_length=10)),
                ('lane', models.CharField(max_length=40)),
                ('turn', models.BigIntegerField()),
                ('due', models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ('token', models.UUIDField(null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('again', models.BooleanField(default=False, help_text='Asked for once more since it was taken.')),
            ],
            options={
                'indexes': [models.Index(fields=['turn', 'id'], name='checker_job_turn_9b35c3_idx'), models.Index(fields=['lane', 'turn'], name='checker_job_lane_9c06b0_idx')],
                'constraints': [models.UniqueConstraint(fields=('kind', 'subject'), name='job_once')],
            },
        ),
        migrations.CreateModel(
            name='Receipt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=64)),
                ('fingerprint', models.CharField(max_length=64)),
                ('made', models.BigIntegerField()),
                ('until', models.DateTimeField(db_index=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Sketch',
            fields=[
                ('source', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='sketch', serialize=False, to='checker.source')),
                ('hashes', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='SourceText',
            fields=[
                ('source', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='checker.source')),
                ('text', checker.models.fields.PackedField()),
            ],
        ),
        migrations.CreateModel(
            name='SentenceVectors',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fingerprint', models.CharField(max_length=20)),
                ('part', models.PositiveIntegerField()),
                ('last', models.BooleanField()),
                ('spans', models.BinaryField()),
                ('vectors', models.BinaryField()),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.source')),
            ],
        ),
        migrations.CreateModel(
            name='Feedback',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64)),
                ('texts', checker.models.fields.PackedField()),
                ('similar', models.BooleanField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.source')),
            ],
        ),
        migrations.CreateModel(
            name='Duplicate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('older_share', models.FloatField(null=True)),
                ('newer_share', models.FloatField(null=True)),
                ('newer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.source')),
                ('older', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.source')),
            ],
        ),
        migrations.CreateModel(
            name='StagedFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=1000)),
                ('file', models.CharField(blank=True, max_length=100)),
                ('error', models.JSONField(null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('assignment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='staged', to='checker.assignment')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('used', models.DateTimeField(null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Rollout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('share', models.PositiveSmallIntegerField(default=0, help_text='Percent of self-checks that get the candidate.')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('candidate', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.trainedmodel')),
                ('encoder', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.trainedmodel')),
                ('reranker', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.trainedmodel')),
            ],
        ),
        migrations.CreateModel(
            name='Trial',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('baseline_ratio', models.FloatField(null=True)),
                ('baseline_spans', models.JSONField(default=list)),
                ('ratio', models.FloatField(null=True)),
                ('gained', models.FloatField(help_text='The share of the document that only `model` marks.', null=True)),
                ('lost', models.FloatField(help_text='The share that only `baseline` marks.', null=True)),
                ('error', models.JSONField(null=True)),
                ('baseline', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.trainedmodel')),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trials', to='checker.trainedmodel')),
                ('subject', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.check')),
            ],
        ),
        migrations.CreateModel(
            name='ModelUse',
            fields=[
                ('subject', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='model_use', serialize=False, to='checker.check')),
                ('name', models.CharField(max_length=500)),
                ('model', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='checker.trainedmodel')),
            ],
        ),
        migrations.CreateModel(
            name='Quote',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('origin', models.CharField(db_index=True, max_length=24)),
                ('characters', models.PositiveIntegerField()),
                ('private', models.BooleanField(default=False, help_text="The origin and the report are one user's own.")),
                ('erased', models.BooleanField(default=False)),
                ('report', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='quotes', to='checker.report')),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('match', models.PositiveIntegerField(null=True)),
                ('origin', models.CharField(blank=True, max_length=24)),
                ('verdict', models.CharField(max_length=10)),
                ('ground', models.CharField(blank=True, max_length=10)),
                ('reason', models.CharField(blank=True, max_length=500)),
                ('reviewer_name', models.CharField(help_text='Kept, should the account go.', max_length=150)),
                ('ratio', models.FloatField(help_text='The total that this decision left.')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('reviewer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('report', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='checker.report')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddConstraint(
            model_name='library',
            constraint=models.UniqueConstraint(condition=models.Q(('owner', None)), fields=('name',), name='site_library_name'),
        ),
        migrations.AddConstraint(
            model_name='library',
            constraint=models.UniqueConstraint(fields=('owner', 'name'), name='private_library_name'),
        ),
        migrations.AddConstraint(
            model_name='receipt',
            constraint=models.UniqueConstraint(fields=('user', 'key'), name='receipt_once'),
        ),
        migrations.AddIndex(
            model_name='source',
            index=models.Index(fields=['library', 'state', 'characters'], name='checker_sou_library_9491d5_idx'),
        ),
        migrations.AddConstraint(
            model_name='source',
            constraint=models.UniqueConstraint(fields=('library', 'digest'), name='source_once_per_library'),
        ),
        migrations.AddConstraint(
            model_name='sentencevectors',
            constraint=models.UniqueConstraint(fields=('source', 'fingerprint', 'part'), name='vectors_once'),
        ),
        migrations.AddConstraint(
            model_name='feedback',
            constraint=models.UniqueConstraint(fields=('user', 'digest'), name='feedback_once'),
        ),
    ]
