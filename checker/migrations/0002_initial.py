import checker.models.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
        ('checker', '0001_initial'),
        ('files', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
        migrations.AddField(
            model_name='decision',
            name='reviewer',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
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
        migrations.AddField(
            model_name='library',
            name='groups',
            field=models.ManyToManyField(blank=True, related_name='libraries', to='auth.group'),
        ),
        migrations.AddField(
            model_name='library',
            name='owner',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='libraries', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='feedback',
            name='user',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['turn', 'id'], name='checker_job_turn_9b35c3_idx'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['lane', 'turn'], name='checker_job_lane_9c06b0_idx'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(fields=('kind', 'subject'), name='job_once'),
        ),
        migrations.AddField(
            model_name='receipt',
            name='user',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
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
        migrations.AddField(
            model_name='source',
            name='account',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='source',
            name='library',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='checker.library'),
        ),
        migrations.AddField(
            model_name='sentencevectors',
            name='source',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.source'),
        ),
        migrations.AddField(
            model_name='feedback',
            name='source',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.source'),
        ),
        migrations.AddField(
            model_name='duplicate',
            name='newer',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.source'),
        ),
        migrations.AddField(
            model_name='duplicate',
            name='older',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.source'),
        ),
        migrations.AddField(
            model_name='stagedfile',
            name='assignment',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='staged', to='checker.assignment'),
        ),
        migrations.AddField(
            model_name='token',
            name='user',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='rollout',
            name='candidate',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.trainedmodel'),
        ),
        migrations.AddField(
            model_name='rollout',
            name='encoder',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.trainedmodel'),
        ),
        migrations.AddField(
            model_name='rollout',
            name='reranker',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.trainedmodel'),
        ),
        migrations.AddField(
            model_name='trial',
            name='baseline',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.trainedmodel'),
        ),
        migrations.AddField(
            model_name='trial',
            name='model',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trials', to='checker.trainedmodel'),
        ),
        migrations.AddField(
            model_name='trial',
            name='subject',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='checker.check'),
        ),
        migrations.AddField(
            model_name='modeluse',
            name='model',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='checker.trainedmodel'),
        ),
        migrations.AddField(
            model_name='quote',
            name='report',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='quotes', to='checker.report'),
        ),
        migrations.AddField(
            model_name='decision',
            name='report',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='checker.report'),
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
